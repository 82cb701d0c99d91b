"""Questions for a trained model, and the scores that come of them."""
