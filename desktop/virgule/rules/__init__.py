"""What dictated words mean beyond themselves: commands, fillers, and the user's own terms."""
