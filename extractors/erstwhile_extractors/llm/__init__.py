"""What an LLM is asked about a note, and which claims its replies are good for. Nothing here makes a call."""
