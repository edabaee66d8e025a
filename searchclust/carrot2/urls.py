from django.urls import re_path

from searchclust.carrot2 import views

app_name = "carrot2"
urlpatterns = [
    re_path(r"^cluster(?:/.*)?$", views.cluster, name="cluster"),
    re_path(r"^list(?:/.*)?$", views.list_components, name="list"),
]
