"""What is known about particular forum engines: profiles and JSON readers."""
