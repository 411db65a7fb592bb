"""What a design document says, as checks: reading, evaluating and tracing claims."""
