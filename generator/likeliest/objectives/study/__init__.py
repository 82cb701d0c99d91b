"""The runs behind the objectives lab: which they are, how they are done, and how they are kept."""
