"""What a user writes: settings, rubrics and prompts, read into typed values."""
