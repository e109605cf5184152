"""The web as a corpus: the fetcher and its guard, the search services, and harvests of pages."""
