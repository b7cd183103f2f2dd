"""Two teams throw grenades at each other, on an island that can be blown to bits."""
