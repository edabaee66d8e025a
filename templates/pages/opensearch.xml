{% load i18n %}<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>SearchClust</ShortName>
  <Description>{% translate "Search results, sorted into labelled folders." %}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" method="get" template="{{ home }}?q={searchTerms}"/>
</OpenSearchDescription>
