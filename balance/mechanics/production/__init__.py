"""What cities produce, and how long things take to build."""
