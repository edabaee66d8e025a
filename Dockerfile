FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home searchclust \
    && install -d -m 700 -o searchclust /var/lib/searchclust

USER searchclust
ENV SEARCHCLUST_HOME=/var/lib/searchclust
CMD ["searchclust", "serve", "--host", "0.0.0.0"]
