from django.urls import path

from collocations.web.learners import dictionary, exercises, look_up

urlpatterns = [
    path("dictionaries/<str:slug>/", dictionary.dictionary, name="dictionary"),
    path("dictionaries/<str:slug>/words.js", dictionary.word_list, name="dictionary-words"),
    path("look-up/<str:corpus>/", look_up.look_up, name="look-up"),
    path("practice/<str:corpus>/", exercises.practice, name="practice"),
    path("exercises/<str:token>/", exercises.shared, name="shared-exercises"),
]
