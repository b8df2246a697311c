"""Click rates and audiences from Taobao display-ad data. docs/ads.md describes them."""
