FROM python:3.14-slim

WORKDIR /app
COPY requirements.txt .
# The lines below "# extra" serve the command line only.
RUN sed -i '/^# extra/,$d' requirements.txt && pip install --no-cache-dir -r requirements.txt \
    && useradd --uid 1000 --create-home visitor
COPY streamlit_app.py .
COPY .streamlit .streamlit
COPY pages pages
COPY rosacea rosacea
COPY models models

USER visitor
EXPOSE 8501
CMD ["streamlit", "run", "streamlit_app.py", "--server.headless=true"]
