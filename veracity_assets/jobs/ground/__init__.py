"""The `ground` job: generated text, checked sentence by sentence against its source."""
