from likeliest.publish.page import Page

PAGE = Page("index", order=0)
