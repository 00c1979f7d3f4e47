"""What a chat judge is asked about a whole claim, once its evidence is in.

Each request is made from gate scores, so no edit to a scoring dial or a weight changes one.
"""
