"""The words that say whether a figure went up or down."""

RISES = """rise rises rose risen rising increase increases increased increasing grow grows grew
    grown growing growth climb climbs climbed jump jumps jumped surge surges surged soar soared
    raise raises raised raising gain gains gained up higher expand expanded doubled boosted more"""
FALLS = """fall falls fell fallen falling decrease decreases decreased decreasing decline declines
    declined declining drop drops dropped shrink shrank shrunk plunge plunged slump slumped slid
    dipped sank reduce reduces reduced reducing reduction cut cuts lowered lowers down lower halved
    contracted less fewer"""
PROFITS, LOSSES = "profit profits surplus earnings", "loss losses deficit"
