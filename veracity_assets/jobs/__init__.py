"""One folder for each job. Each `job.py` tells the rest of Veracity what that job has."""
