"""Amazon EMR, through boto3. It has run against a stand-in and real Hadoop, never against AWS."""
