"""What the web explorer draws. Each query reads a bounded part of the vault, and says what it left out."""
