"""What the screens show and change, with no widget in sight. It needs `bitlex` alone."""
