"""All that changes a body: integration, the projection solver, alignment and damage."""
