"""Searches round the probe: gathering what is near, sweeping, and depenetration."""
