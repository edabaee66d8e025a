from django.urls import path

from searchclust.comparison.views import comparing, explorer, gold, home, judging

app_name = "comparison"
urlpatterns = [
    path("", home.home, name="home"),
    path("words/", explorer.explorer, name="explorer"),
    path("open/", gold.open_file, name="open"),
    path("judged.jsonl", gold.export_all, name="export_all"),
    path("files/<slug:file_id>/", gold.browse, name="file"),
    path("files/<slug:file_id>/gold.jsonl", gold.export_file, name="export_file"),
    path("files/<slug:file_id>/delete", gold.delete_file, name="delete_file"),
    path("<slug:search_id>/", comparing.compare, name="compare"),
    path("<slug:search_id>/board", comparing.board, name="board"),
    path("<slug:search_id>/plot", comparing.alpha_plot, name="plot"),
    path("<slug:search_id>/scores", comparing.scores, name="scores"),
    path("<slug:search_id>/judge/", judging.judge, name="judge"),
    path("<slug:search_id>/begin", judging.begin, name="begin"),
    path("<slug:search_id>/save", judging.save, name="save"),
    path("<slug:search_id>/delete", judging.delete, name="delete"),
    path("<slug:search_id>/gold.jsonl", gold.export_list, name="export"),
]
