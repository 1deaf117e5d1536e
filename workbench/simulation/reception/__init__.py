"""Simulates the guests of the reception sample, as a Kinect would track them."""
