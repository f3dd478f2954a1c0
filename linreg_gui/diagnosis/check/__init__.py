"""Say what a learner's own loop did, from its log alone. Their code is never run.

Each known loop, right or faulty, is fitted to the log as a whole path. It explains the log if it
reproduces every number to that number's own precision. `judging` weighs those that do.
"""
