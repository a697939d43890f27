"""What Virgule keeps: transcripts, dictations, and the queue of recordings."""
