"""A list with two plain topics, for tests of the two APIs."""

CARS = [
    {"title": "Luxury cars from Coventry", "snippet": "Jaguar builds luxury cars and engines."},
    {"title": "Used luxury cars", "snippet": "Jaguar dealers list prices and engines."},
    {"title": "Luxury cars reviewed", "snippet": "Road tests of Jaguar engines by dealers."},
    {"title": "Buying luxury cars", "snippet": "Prices at Jaguar dealers."},
]
CATS = [
    {"title": "Big cats of the rainforest", "snippet": "The jaguar hunts prey at night."},
    {"title": "Saving big cats", "snippet": "The jaguar is losing its rainforest habitat."},
    {"title": "How big cats hunt", "snippet": "A jaguar stalks prey in its habitat."},
]
DOCS = CARS + CATS
CHINESE = [
    {"title": "苹果手机发布", "snippet": "新款智能手机的屏幕和电池"},
    {"title": "苹果手机评测", "snippet": "这款智能手机的电池很耐用"},
    {"title": "苹果手机降价", "snippet": "智能手机屏幕更大"},
    {"title": "苹果的营养价值", "snippet": "水果富含维生素"},
    {"title": "苹果营养价值高", "snippet": "每天吃水果补充维生素"},
]
