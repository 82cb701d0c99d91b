def set_hash(page, state):
    """Follow a link within the page, and wait until it has been read."""
    page.evaluate(
        """(state) => new Promise((go) => {
          addEventListener("hashchange", () => setTimeout(go), { once: true });
          location.hash = state;
        })""",
        state,
    )
