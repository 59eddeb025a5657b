"""What Android starts."""

from bitlex_app.launch import run

if __name__ == "__main__":
    run()
