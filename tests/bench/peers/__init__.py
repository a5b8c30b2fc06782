"""What a user would run instead of this service."""
