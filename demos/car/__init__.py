"""Drive a sprung car and its ragdoll passenger over a see-saw, a bridge and a lift, to a crane."""
