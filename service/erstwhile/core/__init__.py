"""What every operation needs: its context, the settings, the store and safe ways to write files."""
