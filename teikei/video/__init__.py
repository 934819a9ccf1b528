"""Cuts spots and reels from footage with ffmpeg. Text reaches it only as pictures, never in an argument."""
