"""Two peers play one fight over a bad link, and keep in step by rolling back."""
