"""Learning from tables that stay at their sites. Only kept rows, summaries and scores travel."""
