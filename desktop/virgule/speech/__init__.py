"""Whisper models, and recognition of files and live speech."""
