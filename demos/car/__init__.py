"""Drive a sprung car and its ragdoll passenger over hills, a see-saw and a rope bridge."""
