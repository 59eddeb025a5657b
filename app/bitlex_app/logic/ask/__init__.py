"""The Ask tab: `reading` finds the requests in a text, and `answers` carries them out."""
