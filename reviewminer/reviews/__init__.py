"""The columnar batch of reviews, and site names, ratings and dates made uniform."""
