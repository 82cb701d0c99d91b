"""Where the project's own files lie: in a checkout, or packed inside an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "_data").is_dir()
ROOT = PACKAGE / "_data" if INSTALLED else PACKAGE.parents[1]

SITE = ROOT / "site"
REFERENCE = ROOT / "reference_outputs"
CACHE = ROOT / ".cache"  # a checkout's only: nothing writes into an installed package
NODE_MODULES = ROOT / "node_modules"
BUNDLES = ROOT / "bundles.zip"  # a wheel's only
PUBLIC = Path("likeliest-site") if INSTALLED else SITE / "public"
