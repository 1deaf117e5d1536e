"""The parts that pages are composed of: the replay, the timeline and the Train panel."""
