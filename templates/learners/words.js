window.dictionaryWords = {{ listed|tojson }};
