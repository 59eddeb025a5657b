"""Text classification on the phone: the network, its file, its back ends, and teaching."""
