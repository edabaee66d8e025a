from django.urls import path

from searchclust.pictures import views

app_name = "how"
urlpatterns = [
    path("how", views.how, name="how"),
    path("s/<slug:search_id>/map", views.places, name="map"),
]
