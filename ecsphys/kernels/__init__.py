"""The compiled pipeline. It knows nothing of esper: one `World` struct goes in and comes out."""
