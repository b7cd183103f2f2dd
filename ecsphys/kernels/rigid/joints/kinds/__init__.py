"""For each kind of joint: which axes it has, and their Jacobians."""
