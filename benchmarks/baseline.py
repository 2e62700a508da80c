"""The least that a view which records something does: load the session, insert a row, render 5 kB."""

from django.db import connection, models
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.template import engines
from django.urls import path

from mib import urls

ROWS = [{"name": f"Player {number}", "points": number % 16} for number in range(40)]
PAGE = engines["django"].from_string(
    "<table>{% for row in rows %}"
    '<tr class="score-row"><th scope="row" class="player-name clip">{{ row.name }}</th>'
    '<td class="num figure total-points">{{ row.points }}</td></tr>\n'
    "{% endfor %}</table>"
)


class Note(models.Model):
    text = models.CharField(max_length=40)

    class Meta:
        app_label = "benchmarks"

    def __str__(self):
        return self.text


def create_table():
    with connection.schema_editor() as editor:
        editor.create_model(Note)


def baseline(request):
    if request.method == "GET":
        request.session["who"] = "Red"
        return HttpResponse(get_token(request))
    Note.objects.create(text=request.session["who"])
    return HttpResponse(PAGE.render({"rows": ROWS}))


urlpatterns = [path("baseline/", baseline), *urls.urlpatterns]
