"""Building the models in one pass over the reviews, in bounded memory."""
