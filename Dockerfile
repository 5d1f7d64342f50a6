FROM python:3.11-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt \
    && useradd --create-home --uid 1000 fairdash \
    && install -d -o fairdash /rooms
COPY app.py ./
COPY .streamlit/config.toml .streamlit/
COPY pages pages
COPY data data
COPY fairdash fairdash
USER fairdash
ENV FAIRDASH_DATABASE_URL=sqlite:////rooms/rooms.db
VOLUME /rooms
EXPOSE 8501
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen('http://127.0.0.1:8501/' + (os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '') + '/_stcore/health').lstrip('/'), timeout=5)"]
CMD ["streamlit", "run", "app.py", "--server.address=0.0.0.0", "--server.headless=true"]
