"""What a user can ask for. Services know no terminal or flag."""
